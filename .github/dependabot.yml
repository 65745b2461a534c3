version: 2
updates:
  - package-ecosystem: npm
    directory: /
    schedule:
      interval: weekly
    # A hijacked release is usually withdrawn within days.
    cooldown:
      default-days: 7
    groups:
      compatible:
        update-types: [minor, patch]
    ignore:
      # Their next majors are for Node 22 and later.
      - dependency-name: ky
        update-types: ["version-update:semver-major"]
      - dependency-name: vitest
        update-types: ["version-update:semver-major"]
      - dependency-name: "@types/node"
        update-types: ["version-update:semver-major"]
      # openapi-typescript needs TypeScript 5.
      - dependency-name: typescript
        update-types: ["version-update:semver-major"]

  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
    cooldown:
      default-days: 7
    groups:
      actions:
        patterns: ["*"]
