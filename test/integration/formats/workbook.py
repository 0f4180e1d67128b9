"""Workbooks as people lay them out, and as Excel stores them."""
import datetime as dt
import zipfile

import pandas as pd
from openpyxl import Workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904


def save(name, sheets, prepare=lambda book: None):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    prepare(book)
    book.save(name)


def rewrite(source, name, parts):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as new:
        for part in old.namelist():
            with new.open(part, "w", force_zip64=True) as file:
                file.write(parts[part].encode() if part in parts else old.read(part))


sales = [["shop", "units", "kind"]] + [[f"s{n % 3}", n + 1, "low" if n < 6 else "high"] for n in range(12)]
save("clean.xlsx", {"Sales": sales})
indented = [[None, *row] for row in sales]
report = [[None, "Sales in March"], [None, "Exported by the till"], [], *indented[:5], [], *indented[5:]]
save("report.xlsm", {"About": [["Made for the board"]], "Sales": report + [[None, "Total", 78], [], [None, "Source: tills"]], "Empty": []})
later = [sales[0]] + [[shop, units + 100, kind] for shop, units, kind in sales[1:5]]
save("several.xlsx", {"2023": sales, "R&D": later, "Lists": sales}, lambda book: setattr(book["Lists"], "sheet_state", "hidden"))
save("stray.xlsx", {"Sales": sales}, lambda book: book["Sales"].cell(5, 16_000, "x"))

dates = [["day", "moment", "time", "taken", "metres"]]
dates += [[dt.date(2024, 1, 31), dt.datetime(2024, 1, 31, 14, 5, 6), dt.time(9, 30), dt.timedelta(hours=25.5), 3]] * 3


def with_unit(book):
    for cell in book.active["E"]:
        cell.number_format = '[Red]0.0 "days";\\m0'


def on_a_mac(book):
    with_unit(book)
    book.epoch = CALENDAR_MAC_1904


save("1900.xlsx", {"Dates": dates}, with_unit)
save("1904.xlsx", {"Dates": dates}, on_a_mac)
save("text.xlsx", {"Text": [["code", "size", "amount", "y"]] + [[f"00{n % 2}", str(n), f"{n},5", 1.234] for n in range(1, 20)]})
save("uncomputed.xlsx", {"Sums": [["a", "twice"]] + [[n, f"=A{n + 1}*2"] for n in range(1, 5)]})

shops = pd.DataFrame(sales[1:], columns=sales[0]).sort_values("shop").assign(week=[1, 1, 2, 3] * 3)
grouped = shops.set_index(["shop", "week", "units"])
grouped.to_excel("grouped.xlsx", engine="openpyxl")
grouped.to_csv("grouped.csv")
grouped.to_feather("grouped.feather")
head = [["Shop", "Sales", None, "Kind"], [None, "units", "week", None]]
merge = lambda book: [book.active.merge_cells(cells) for cells in ["A1:A2", "B1:C1", "D1:D2", "A3:A6"]]
save("merged.xlsx", {"Sales": head + shops[["shop", "units", "week", "kind"]].values.tolist()}, merge)

namespace = 'xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
cell = lambda kind, content: f'<x:c t="{kind}">{content}</x:c>'
inline = lambda text: cell("inlineStr", f"<x:is>{text}</x:is>")
formula = lambda kind, value: cell(kind, f"<x:f>A1*2</x:f><x:v>{value}</x:v>")
rows = [
    [inline(f"<x:t>{name}</x:t>") for name in ["value", "label", "flag"]],
    [formula("n", "5.0999999999999996"), formula("str", "a &amp; &#x1F600;"), formula("b", 1)],
    [formula("e", "#DIV/0!"), inline("<x:r><x:t>東</x:t></x:r><x:r><x:t>京</x:t></x:r><x:rPh><x:t>とう</x:t></x:rPh>"), formula("b", 0)],
    [formula("n", "1E-3"), inline("<x:t>b_x000D_\nc\ufffd</x:t>"), formula("str", "")],
]
sheet = lambda content: {"xl/worksheets/sheet1.xml": f"<x:worksheet {namespace}><x:sheetData>{content}</x:sheetData></x:worksheet>"}
rewrite("clean.xlsx", "computed.xlsx", sheet("".join(f"<x:row>{''.join(row)}</x:row>" for row in rows)))
# XlsxWriter saves 0 for a formula, and as openpyxl does, asks for them all to be worked out on opening.
zeros = [rows[0][:2]] + [[cell("n", f"<x:v>{n}</x:v>"), formula("n", 0)] for n in range(1, 4)]
rewrite("clean.xlsx", "zeros.xlsx", sheet("".join(f"<x:row>{''.join(row)}</x:row>" for row in zeros)))
long_text = f"<x:row>{inline('<x:t>a</x:t>') * 2}</x:row><x:row>{inline('<x:t>' + 'a' * 30_000 + '</x:t>')}</x:row>"
beside = "".join(f'<x:row><x:c r="B{n}"><x:v>{n}</x:v></x:c></x:row>' for n in range(3, 20_000))
merged = '</x:sheetData><x:mergeCells><x:mergeCell ref="A2:A20000"/></x:mergeCells>'
rewrite("clean.xlsx", "long-merge.xlsx", {part: xml.replace("</x:sheetData>", merged) for part, xml in sheet(long_text + beside).items()})
rewrite("clean.xlsx", "packed.xlsx", sheet("<x:row/>" * 5_000_000))
