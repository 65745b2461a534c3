import { X509Certificate } from "node:crypto";
import { type ConnectionOptions, checkServerIdentity } from "node:tls";
import { Failure } from "../base/failure.ts";
import type { Connection } from "./connection.ts";
import { readSettingFile } from "./files.ts";
import { hostSetting } from "./hosts.ts";

/** A host's own trust and client certificate. Checks are never turned off. */
export async function tlsOptions({ lab, host }: Connection): Promise<ConnectionOptions> {
  const [ca, cert, key] = await Promise.all(
    ["CA_FILE", "CERT_FILE", "KEY_FILE"].map((setting) => {
      const path = hostSetting(lab.env, host, setting);
      return path ? readSettingFile(path, `${host.kind.prefix}_${setting}`) : undefined;
    }),
  );
  if (ca === undefined) return { cert, key };
  const blocks = ca.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  if (!blocks) throw new Failure(`${host.kind.prefix}_CA_FILE holds no PEM certificate.`);
  const saved = blocks.map((block) => new X509Certificate(block).fingerprint256);
  return {
    ca,
    cert,
    key,
    allowPartialTrustChain: true,
    // An appliance's certificate names "unifi.local", not its address. The very one that the owner saved needs no name.
    checkServerIdentity: (name, peer) =>
      saved.includes(peer.fingerprint256) ? undefined : checkServerIdentity(name, peer),
  };
}
