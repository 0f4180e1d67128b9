import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const docs = readdirSync("docs", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".md"));
const pages = docs.map((name) => join("docs", name));

const proseOf = (page: string): string => readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");

function anchorsOf(page: string): string[] {
  const headings = proseOf(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(page: string): { page: string; file: string; anchor?: string }[] {
  const links = proseOf(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g);
  return Array.from(links, ([, path, anchor]) => ({ page, file: path ? join(dirname(page), path) : page, anchor }));
}

const links = ["README.md", "CHANGELOG.md", ...pages].flatMap(linksOf);

test("every link leads to a file, and to a heading that is there", () => {
  const broken = links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)));
  expect(broken).toEqual([]);
});

test("the README lists every page, and every picture is on one", () => {
  const listed = linksOf("README.md").map(({ file }) => file);
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
  const pictures = readdirSync("media/screenshots").map((name) => join("media/screenshots", name));
  expect(pictures.filter((picture) => !links.some(({ file }) => file === picture))).toEqual([]);
});
