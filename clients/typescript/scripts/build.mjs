// Usage: build.mjs PYTHON [--check | --page].
// Writes the SDK's types and the page, or compares them, or writes only the page.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import openapiTS, { astToString } from "openapi-typescript";

const [python, mode] = process.argv.slice(2);
const root = fileURLToPath(new URL("../../..", import.meta.url));
const NOTICE = "Made by `make -C clients build`. Do not edit.";
const PRINT_SCHEMAS = `
import json
from agentteam.api.schemas import frame_schema
from agentteam.server import create_app
print(json.dumps([create_app().openapi(), frame_schema()["$defs"]]))
`;

function change(path, write) {
  if (mode !== "--check") return write();
  console.error(`${relative(root, path)} is stale: run \`make -C clients build\``);
  process.exitCode = 1;
}

function emit(path, content) {
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(content))) return;
  change(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  });
}

async function emitTypes() {
  const printed = execFileSync(python, ["-c", PRINT_SCHEMAS], { encoding: "utf8" });
  const [document, frames] = JSON.parse(printed.replaceAll("#/$defs/", "#/components/schemas/"));
  document.components = { schemas: { ...frames, ...document.components.schemas } };
  // Every call fails with the same ErrorAnswer, which the SDK throws.
  for (const { responses } of Object.values(document.paths).flatMap(Object.values)) {
    for (const status of Object.keys(responses))
      if (Number(status) >= 400) delete responses[status];
  }
  const types = await openapiTS(document, { defaultNonNullable: false, alphabetize: true });
  emit(join(root, "clients/typescript/src/schema.ts"), `// ${NOTICE}\n${astToString(types)}`);
}

async function emitPage() {
  const outdir = join(root, "app/agentteam/web");
  const common = {
    absWorkingDir: join(root, "clients/web"),
    banner: { js: `// ${NOTICE}`, css: `/* ${NOTICE} */` },
    outdir,
    charset: "utf8",
    bundle: true,
    minify: true,
    lineLimit: 200,
    target: "es2023",
    write: false,
  };
  const page = await build({
    ...common,
    entryPoints: [
      { in: "src/main.tsx", out: "app" },
      { in: "styles/index.css", out: "app" },
      "index.html",
      "icon.svg",
      "*.png",
      "manifest.webmanifest",
    ],
    loader: { ".html": "copy", ".svg": "copy", ".png": "copy", ".webmanifest": "copy" },
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    format: "esm",
  });
  // Apart, since not every browser lets a service worker import a chunk.
  const worker = await build({ ...common, entryPoints: ["worker/sw.ts"] });
  const outputFiles = [...page.outputFiles, ...worker.outputFiles];
  for (const file of outputFiles) emit(file.path, file.contents);
  const built = new Set(outputFiles.map((file) => file.path));
  for (const name of readdirSync(outdir, { recursive: true })) {
    const path = join(outdir, name);
    if (name !== "chunks" && !built.has(path)) change(path, () => rmSync(path));
  }
}

if (mode !== "--page") await emitTypes();
await emitPage();
