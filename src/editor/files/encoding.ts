// "Reopen with Encoding": the editor's own where it can open the file, and a choice kept for the file where it cannot.
import * as vscode from "vscode";
import { askForItem } from "../ask";
import { documentOf, nameOf } from "./addresses";
import { remember } from "./memory";
import { showFile } from "./show";
import { rememberEncoding, SMALL_FILE_BYTES, takeSnapshot } from "./snapshot";

const encodings = {
  utf8: "UTF-8",
  utf16le: "UTF-16 LE",
  utf16be: "UTF-16 BE",
  windows1252: "Western (Windows 1252)",
  iso885915: "Western (ISO 8859-15)",
  macroman: "Western (Mac Roman)",
  cp850: "Western (DOS 850)",
  windows1250: "Central European (Windows 1250)",
  iso88592: "Central European (ISO 8859-2)",
  windows1251: "Cyrillic (Windows 1251)",
  koi8r: "Cyrillic (KOI8-R)",
  windows1253: "Greek (Windows 1253)",
  windows1254: "Turkish (Windows 1254)",
  windows1255: "Hebrew (Windows 1255)",
  windows1256: "Arabic (Windows 1256)",
  windows1257: "Baltic (Windows 1257)",
  windows1258: "Vietnamese (Windows 1258)",
  windows874: "Thai (Windows 874)",
  gb18030: "Simplified Chinese (GB18030, GBK)",
  cp950: "Traditional Chinese (Big5)",
  shiftjis: "Japanese (Shift JIS)",
  eucjp: "Japanese (EUC-JP)",
  euckr: "Korean (EUC-KR)",
};

/** Says whether the file is now read in another encoding. */
export async function reopenWithEncoding(uri: vscode.Uri, beside?: vscode.ViewColumn): Promise<boolean> {
  const before = await takeSnapshot(uri);
  if (documentOf(uri) || before.size <= SMALL_FILE_BYTES) {
    await showFile(uri, { beside });
    await vscode.commands.executeCommand("workbench.action.editor.changeEncoding");
  } else {
    const choices = Object.entries(encodings).map(([description, label]) => ({ label, description }));
    const placeHolder = `Choose the encoding that ${nameOf(uri)} was saved in`;
    const choice = await askForItem(choices, { placeHolder, matchOnDescription: true });
    remember(uri, { encoding: choice.description });
  }
  const after = await takeSnapshot(uri);
  rememberEncoding(after);
  return after.source.encoding !== before.source.encoding;
}
