// Makes `npm install -g <git URL>` work. It runs before anything is installed, so it is plain JavaScript.
//
// npm builds a git package by running a second `npm install` in a temporary clone. That one inherits `--global`, so it
// installs no build tools, and replaces the package's global folder with a link to the clone, which is then deleted.
// `bundleDependencies` in package.json makes npm fill that folder only after this script has put it back.
import { execFileSync } from "node:child_process";
import { lstatSync, mkdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { env } = process;
const isGlobalGitInstall = env.npm_config_global === "true" && env._PACOTE_NO_PREPARE_ !== undefined;

if (isGlobalGitInstall) {
  const lib = process.platform === "win32" ? "" : "lib";
  const folder = join(env.npm_config_global_prefix, lib, "node_modules", env.npm_package_name);
  if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(folder);
    mkdirSync(folder);
  }
  const install = ["ci", "--global=false", "--prefix=.", "--include=dev", "--ignore-scripts"];
  execFileSync(process.execPath, [env.npm_execpath, ...install], { stdio: "inherit" });
}
