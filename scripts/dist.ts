import "./exitOnError.ts";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };
import { packageForLinux } from "./packaging/packageForLinux.ts";
import { packageForMac } from "./packaging/packageForMac.ts";
import { root, say } from "./runtime/steps.js";

// Electron's Node would otherwise copy an .asar file as the folder that it holds.
Object.assign(process, { noAsar: true });

const { fast } = parseArgs({ options: { fast: { type: "boolean", default: false } } }).values;
const isOnStandIn = process.versions.electron !== manifest.dependencies.electron;
const name = [manifest.name, manifest.version, process.platform, process.arch].join("-");
const dist = join(root, "dist");
const work = join(dist, "work");

rmSync(dist, { recursive: true, force: true });
mkdirSync(work, { recursive: true });
say("packaging");
const output = join(dist, isOnStandIn ? `${name}-NOT-FOR-RELEASE` : name);
await (process.platform === "darwin" ? packageForMac : packageForLinux)({ work, output, isOnStandIn, fast });
rmSync(work, { recursive: true });

for (const file of readdirSync(dist)) console.log(join(dist, file));
if (isOnStandIn) say(`built on Electron ${process.versions.electron}, a stand-in: do not release these`);
