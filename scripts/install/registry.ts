// What a release is called in each registry. Every name follows from the repository that publishes it.
import about from "../../package.json" with { type: "json" };
import { FORM } from "./manifest.ts";

/** The MCP registry takes 100 characters at most. */
const DESCRIPTION = "Search and change your Homebox home inventory, with previews and undo.";
const STDIO = { type: "stdio" };

export interface Publisher {
  /** `owner/name`, on GitHub. */
  repository: string;
  /** If it is not the owner's name. */
  npmScope?: string;
}

export const BUNDLE_FILE = `${about.name}-${about.version}.mcpb`;

export function releaseNames({ repository, npmScope }: Publisher): Record<"server" | "npm" | "image" | "url", string> {
  const owner = /^([\w-]+)\/[\w.-]+$/.exec(repository)?.[1];
  if (!owner) throw new Error(`The repository must be given as owner/name, not "${repository}".`);
  return {
    // The MCP registry compares the owner's name with its capitals. npm and Docker allow none.
    server: `io.github.${owner}/${about.name}`,
    npm: `@${(npmScope || owner).replace(/^@/, "").toLowerCase()}/${about.name}`,
    image: `ghcr.io/${repository.toLowerCase()}`,
    url: `https://github.com/${repository}`,
  };
}

/** package.json as it is published. The one in the repository is private, since its plain name is another project's. */
export function publishedPackage(publisher: Publisher): object {
  const { private: _private, scripts: _scripts, devDependencies: _tools, bundleDependencies: _git, ...rest } = about;
  const { npm, server, url } = releaseNames(publisher);
  return { ...rest, name: npm, mcpName: server, repository: { type: "git", url: `git+${url}.git` } };
}

/** server.json, the entry in the MCP registry. */
export function registryEntry(publisher: Publisher, bundleSha256: string): object {
  const { server, npm, image, url } = releaseNames(publisher);
  const { version } = about;
  const settings = (["HOMEBOX_URL", "HOMEBOX_API_KEY"] as const).map((name) => ({
    name,
    description: FORM[name].description,
    isRequired: true,
    isSecret: "sensitive" in FORM[name],
  }));
  const readOnly = { name: "READONLY", description: "N allows changes", default: "Y", choices: ["Y", "N"] };
  return {
    $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
    name: server,
    title: "Homebox",
    description: DESCRIPTION,
    version,
    repository: { url, source: "github" },
    packages: [
      {
        registryType: "npm",
        identifier: npm,
        version,
        transport: STDIO,
        environmentVariables: [...settings, readOnly],
      },
      {
        registryType: "oci",
        identifier: `${image}:${version}`,
        transport: STDIO,
        // Without a named volume, the journal that undo needs would go with the container.
        runtimeArguments: [{ type: "named", name: "--volume", value: `${about.name}:/data` }],
        environmentVariables: [...settings, readOnly, { name: "MCP_TRANSPORT", value: "stdio" }],
      },
      {
        registryType: "mcpb",
        identifier: `${url}/releases/download/v${version}/${BUNDLE_FILE}`,
        fileSha256: bundleSha256,
        transport: STDIO,
      },
    ],
  };
}
