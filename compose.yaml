# Homebox with homebox-mcp beside it. docs/setup.md has the first start, which makes the files in secrets/.
# Both ports are published on this machine only.
name: homebox

x-confined: &confined
  restart: unless-stopped
  stop_grace_period: 10s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  homebox:
    <<: *confined
    image: ghcr.io/sysadminsmedia/homebox:0.26.2-rootless
    # Homebox cannot read its pepper from a file.
    entrypoint: ["/bin/sh", "-c", 'HBOX_AUTH_API_KEY_PEPPER="$$(cat /run/secrets/homebox_pepper)" exec /app/api']
    environment:
      HBOX_OPTIONS_ALLOW_REGISTRATION: ${HBOX_OPTIONS_ALLOW_REGISTRATION:-true}
      TZ: ${TZ:-UTC}
    secrets: [homebox_pepper]
    volumes: ["homebox-data:/data"]
    ports: ["127.0.0.1:7745:7745"]

  homebox-mcp:
    <<: *confined
    build: .
    depends_on: [homebox]
    init: true
    read_only: true
    tmpfs: [/tmp]
    environment:
      HOMEBOX_URL: http://homebox:7745
      HOMEBOX_WEB_URL: ${HOMEBOX_WEB_URL:-http://localhost:7745}
      HOMEBOX_API_KEY_FILE: /run/secrets/homebox_api_key
      HOMEBOX_COLLECTION: ${HOMEBOX_COLLECTION:-}
      READONLY: ${READONLY:-Y}
      MCP_AUTH_TOKEN_FILE: /run/secrets/mcp_auth_token
      MCP_OAUTH: ${MCP_OAUTH:-N}
      MCP_OAUTH_USERS: ${MCP_OAUTH_USERS:-}
      MCP_PUBLIC_URL: ${MCP_PUBLIC_URL:-}
      TZ: ${TZ:-UTC}
    secrets: [homebox_api_key, mcp_auth_token]
    volumes: ["mcp-data:/data"]
    ports: ["127.0.0.1:8765:8765"]

secrets:
  homebox_pepper:
    file: ./secrets/homebox_pepper
  homebox_api_key:
    file: ./secrets/homebox_api_key
  mcp_auth_token:
    file: ./secrets/mcp_auth_token

volumes:
  homebox-data:
  mcp-data:
