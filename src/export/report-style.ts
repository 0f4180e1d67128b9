// The HTML report's style sheet, in the colours of the drawing that it holds.
import { inks } from "../drawing/ink";

const { text, muted, line, grid, accent, background } = inks.light;

export const reportStyle: string = `
body { max-width: 1100px; margin: 0 auto; padding: 24px 20px; color: ${text}; background: ${background};
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 26px; line-height: 1.25; }
h2 { margin: 32px 0 8px; font-size: 18px; break-after: avoid; }
p, ul { max-width: 75ch; margin: 8px 0; }
footer { margin-top: 40px; }
.note, caption, label { color: ${muted}; }
.warning { padding: 8px 12px 8px 28px; border-left: 3px solid #e69f00; background: #fdf6e6; }
.scrolls { max-width: 100%; overflow: auto; }
.tree { margin-top: 6px; border: 1px solid ${grid}; border-radius: 6px; }
.tree svg, .main-splits svg { display: block; max-width: 100%; height: auto; margin: auto; }
:checked ~ .tree { max-height: 85vh; }
:checked ~ .tree svg { max-width: none; }
.pair { display: flex; flex-wrap: wrap; gap: 16px 48px; align-items: start; }
table { border-collapse: collapse; }
caption { padding: 12px 0 4px; text-align: left; }
th, td { max-width: 40ch; padding: 4px 0 4px min(24px, 2.4vw); border-bottom: 1px solid ${grid};
  text-align: left; }
th:first-child { padding-left: 0; }
thead th { border-color: ${line}; font-weight: 600; vertical-align: bottom; }
tbody th { font-weight: normal; }
.numbers td, .numbers th + th { text-align: right; font-variant-numeric: tabular-nums; }
.numbers td { white-space: nowrap; }
.segments tbody th { max-width: 60ch; min-width: 24ch; }
.segments tbody :is(th, td) { border: 0; vertical-align: top; }
.segments tbody { border-bottom: 1px solid ${grid}; break-inside: avoid; }
.figures { display: flex; flex-wrap: wrap; gap: 16px 32px; }
.figures figure { margin: 0; break-inside: avoid; }
.figures .chart { max-width: 100%; height: auto; }
.bar { display: inline-block; width: min(160px, 20vw); margin-left: 8px; background: ${grid}; }
.bar span { display: block; height: 8px; background: ${accent}; print-color-adjust: exact; }
@media print { input, label { display: none; } }
`;
