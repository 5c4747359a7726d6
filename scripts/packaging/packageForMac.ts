import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { packager } from "@electron/packager";
import manifest from "../../package.json" with { type: "json" };
import { run, say } from "../runtime/steps.js";
import type { Build } from "./packageForLinux.ts";
import { setFuses } from "./setFuses.ts";
import { stageApp } from "./stageApp.ts";
import { writeCommand } from "./writeCommand.ts";

/** Makes a .dmg for this Mac's architecture: signed given an identity, and notarised given an Apple ID as well. */
export async function packageForMac({ work, output, fast }: Build): Promise<void> {
  const { APPLE_SIGNING_IDENTITY: identity, APPLE_ID, APPLE_APP_SPECIFIC_PASSWORD, APPLE_TEAM_ID } = process.env;
  const osxNotarize =
    identity && APPLE_ID && APPLE_APP_SPECIFIC_PASSWORD && APPLE_TEAM_ID
      ? { appleId: APPLE_ID, appleIdPassword: APPLE_APP_SPECIFIC_PASSWORD, teamId: APPLE_TEAM_ID }
      : undefined;
  if (!osxNotarize) say(`this build is not ${identity ? "" : "signed or "}notarised: see docs/install.md`);

  const icon = join(work, "icon.icns");
  run("sips", ["-s", "format", "icns", "resources/icon.png", "--out", icon]);
  stageApp(join(work, "app"));
  writeCommand(work, `../MacOS/${manifest.productName}`);
  const [folder] = await packager({
    dir: join(work, "app"),
    out: join(work, "packaged"),
    electronVersion: manifest.dependencies.electron,
    appBundleId: "app.deskhand",
    appCategoryType: "public.app-category.productivity",
    icon,
    extendInfo: { LSEnvironment: { NODE_USE_SYSTEM_CA: "1" } },
    extraResource: join(work, "bin"),
    asar: false,
    prune: false,
    afterExtract: [({ buildPath }) => setFuses(join(buildPath, "Electron.app"))],
    osxSign: identity ? { identity, continueOnError: false } : undefined,
    osxNotarize,
  });
  if (!folder) throw new Error("The packager made no app.");
  // Apple silicon runs nothing whose signature is broken, as Electron's own is by now.
  if (!identity) run("codesign", ["--force", "--deep", "--sign", "-", join(folder, `${manifest.productName}.app`)]);
  symlinkSync("/Applications", join(folder, "Applications"));
  const format = fast ? "ULFO" : "ULMO";
  run("hdiutil", [
    "create",
    "-ov",
    "-volname",
    manifest.productName,
    "-srcfolder",
    folder,
    "-format",
    format,
    `${output}.dmg`,
  ]);
}
