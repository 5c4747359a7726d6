import { chmodSync, cpSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { packageOfLibrary } from "../runtime/ensureSystemPackages.js";
import { run } from "../runtime/steps.js";
import { setFuses } from "./setFuses.ts";
import { stageApp } from "./stageApp.ts";
import { writeCommand } from "./writeCommand.ts";

export type Build = {
  /** An empty folder. */
  work: string;
  /** The installers' path, without an extension. */
  output: string;
  isOnStandIn: boolean;
  /** Compresses quickly instead of well. */
  fast: boolean;
};

/** Each file of the .deb outside /opt, and its source. */
const debianFiles = {
  "DEBIAN/postinst": "scripts/packaging/debian/postinst",
  "DEBIAN/prerm": "scripts/packaging/debian/prerm",
  "usr/share/deskhand/apparmor-profile": "scripts/packaging/debian/apparmor-profile",
  "usr/share/applications/deskhand.desktop": "scripts/packaging/debian/deskhand.desktop",
  "usr/share/icons/hicolor/512x512/apps/deskhand.png": "resources/icon.png",
  "usr/share/icons/hicolor/scalable/apps/deskhand.svg": "resources/icon.svg",
  "usr/share/doc/deskhand/copyright": "LICENSE",
};

/** Makes a tarball and a .deb around the Electron that runs this script. */
export async function packageForLinux({ work, output, isOnStandIn, fast }: Build): Promise<void> {
  const home = join(work, "opt/deskhand");
  cpSync(dirname(process.execPath), home, { recursive: true });
  renameSync(join(home, basename(process.execPath)), join(home, "deskhand-app"));
  rmSync(join(home, "resources/default_app.asar"));
  await setFuses(join(home, "deskhand-app"));
  stageApp(join(home, "resources/app"));
  writeCommand(join(home, "resources"), "../deskhand-app");
  symlinkSync("resources/bin/deskhand", join(home, "deskhand"));
  for (const [path, source] of Object.entries(debianFiles)) cpSync(source, join(work, path));
  mkdirSync(join(work, "usr/bin"));
  symlinkSync("/opt/deskhand/deskhand", join(work, "usr/bin/deskhand"));
  writeFileSync(join(work, "DEBIAN/control"), describePackage(work, isOnStandIn));
  run("chmod", ["-R", "u+w,go-w,a+rX", work]);

  const owner = ["--owner=0", "--group=0"];
  run("tar", ["-cf", `${output}.tar.gz`, "-I", fast ? "gzip -1" : "gzip", ...owner, "-C", dirname(home), "deskhand"]);
  // Chromium's fallback for systems that allow no user namespaces.
  chmodSync(join(home, "chrome-sandbox"), 0o4755);
  run("dpkg-deb", ["--build", "--root-owner-group", ...(fast ? ["-Zzstd", "-z1"] : ["-Zxz"]), work, `${output}.deb`]);
}

function describePackage(work: string, isOnStandIn: boolean): string {
  const ask = (program: string, ...args: string[]): string => run(program, args, { stdio: "pipe" }).trim();
  return `Package: ${manifest.name}
Version: ${manifest.version}${isOnStandIn ? "~not.for.release" : ""}
Architecture: ${ask("dpkg", "--print-architecture")}
Maintainer: ${process.env.DEB_MAINTAINER || "The Deskhand project"}
Installed-Size: ${Number.parseInt(ask("du", "-sk", work), 10)}
Depends: ${[...Object.values(packageOfLibrary), "libstdc++6", "bubblewrap", "ca-certificates"].join(", ")}
Recommends: libvulkan1, xdg-utils
Section: utils
Priority: optional
Description: ${manifest.description}${isOnStandIn ? " (NOT FOR RELEASE)" : ""}
 A small language model on your own machine reads, searches and changes files
 and calls MCP tools. Each change is shown first and needs your approval.
`;
}
