// The colours of every drawing: the theme's in the panel, literal ones in hovers and files.
import { createContext } from "preact";
import { useContext } from "preact/hooks";

export interface Ink {
  font: string;
  text: string;
  muted: string;
  /** Edges, borders and axes. */
  line: string;
  grid: string;
  card: string;
  background: string;
  accent: string;
}

const FILE_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";

export const inks = {
  light: {
    font: FILE_FONT,
    text: "#1f1f1f",
    muted: "#595959",
    line: "#b4b8bd",
    grid: "#e8e8e8",
    card: "#f8f8f8",
    background: "#ffffff",
    accent: "#005fb8",
  },
  dark: {
    font: FILE_FONT,
    text: "#e0e0e0",
    muted: "#aaaaaa",
    line: "#606468",
    grid: "#383838",
    card: "#282828",
    background: "#1f1f1f",
    accent: "#4daafc",
  },
  /** The panel's style sheet defines these from the editor's theme. */
  page: {
    font: "inherit",
    text: "var(--text)",
    muted: "var(--muted)",
    line: "var(--line)",
    grid: "var(--grid)",
    card: "var(--card)",
    background: "var(--background)",
    accent: "var(--accent)",
  },
} satisfies Record<string, Ink>;

export const InkContext = createContext<Ink>(inks.page);

export function useInk(): Ink {
  return useContext(InkContext);
}
