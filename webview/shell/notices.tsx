// What training had to say. Warnings stand out; suggestions are quiet, and routine notes fold into one line.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Notice } from "../../src/base/errors";
import { countOf, listSome } from "../../src/base/text";
import type { OptionName, Options } from "../../src/model/options";
import { withOffer, withOption } from "../../src/protocol/change-option";
import { Icon, IconButton, LinkButton } from "../controls";
import { lineLink } from "../line-link";
import { Message } from "../parts";
import { persisted } from "../persist";
import { baseRecipe, setRecipe, view } from "../state";

const WARNINGS_AT_FIRST = 2;
/** Columns that any analyst would have left out too. */
const ROUTINE = ["identifier", "free-text"];
/** Shown under the fields that they are about, which a warning up here would move in mid-typing. */
const SHOWN_IN_PLACE = ["lacking-cost"];

/** Assumptions that change what the whole tree means. */
const WORTH_SHOWING = [
  "inferred-task",
  "target-sources",
  "assumed-positions",
  "assumed-classes",
  "assumed-dummies",
  "no-target",
];

const dismissed = persisted<string[]>("dismissed", []);

function remedyOf({ kind, column, lines, offer }: Notice): VNode | undefined {
  const { options } = baseRecipe.value;
  const table = view.value?.table;
  if (!table) return view.value?.given && lineLink(lines?.[0]);
  const set =
    <Name extends OptionName>(name: Name, value: Options[Name]) =>
    (): void =>
      setRecipe(withOption(baseRecipe.value, table, name, value));
  if (kind === "inferred-task") return <LinkButton onClick={set("task", "regression")}>Predict an amount</LinkButton>;
  if (kind === "leak" && column !== undefined) {
    return <LinkButton onClick={set("ignore", [...(options.ignore ?? []), column])}>Leave it out</LinkButton>;
  }
  if ((kind === "identifier" || kind === "free-text") && column !== undefined) {
    const include = [...new Set(options.include).add(column)];
    return (
      <LinkButton label={`Use it anyway: ${column}`} onClick={set("include", include)}>
        Use it anyway
      </LinkButton>
    );
  }
  const sources = kind === "target-sources" ? table.columns.filter(({ sharesSource }) => sharesSource) : [];
  // One of a few may be a fair feature, as an area is for a price per square foot. All together give the target away.
  if (sources.length > 1 && sources.length <= 4 && !sources.some(({ name }) => options.include?.includes(name))) {
    return (
      <>
        {sources.map(({ name }) => (
          <LinkButton key={name} onClick={set("include", [...(options.include ?? []), name])}>
            Use {name}
          </LinkButton>
        ))}
      </>
    );
  }
  if (offer)
    return <LinkButton onClick={() => setRecipe(withOffer(baseRecipe.value, table, offer))}>{offer.label}</LinkButton>;
  return lineLink(lines?.[0]);
}

function Dismissable({ notice }: { notice: Notice }): VNode {
  const { kind, level, message } = notice;
  const dismiss = (): void => {
    dismissed.value = [...dismissed.value, message];
  };
  return (
    <div class={level === "warning" ? "notice" : "notice quiet"} data-kind={kind}>
      <Message level={level} actions={remedyOf(notice)}>
        {message}
      </Message>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

function Warnings({ notices }: { notices: Notice[] }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const rank = ({ kind }: Notice): number => (kind === "no-better-than-baseline" ? 0 : 1);
  const shown = notices.toSorted((a, b) => rank(a) - rank(b)).slice(0, showsAll ? undefined : WARNINGS_AT_FIRST);
  const hidden = notices.length - WARNINGS_AT_FIRST;
  return (
    <>
      {shown.map((notice) => (
        <Dismissable key={notice.message} notice={notice} />
      ))}
      {hidden > 0 && (
        <p class="more">
          <LinkButton onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show fewer" : `Show ${countOf(hidden, "more warning")}`}
          </LinkButton>
        </p>
      )}
    </>
  );
}

function LeftOut({ notices }: { notices: Notice[] }): VNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <div class="quiet left-out">
      <button type="button" class="left-out-names" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
        <span class="ellipsis">Left out: {listSome(notices.flatMap(({ column }) => column ?? []))}</span>
      </button>
      {isOpen &&
        notices.map((notice) => (
          <p key={notice.message}>
            {notice.message} {remedyOf(notice)}
          </p>
        ))}
    </div>
  );
}

/** Assumptions with nothing to offer are left to the Data view. */
export function Notices({ notices }: { notices: Notice[] }): VNode {
  const routine = notices.filter(({ kind }) => ROUTINE.includes(kind));
  const others = notices.filter(
    ({ kind, message }) => ![...ROUTINE, ...SHOWN_IN_PLACE].includes(kind) && !dismissed.value.includes(message),
  );
  const suggestions = others.filter(
    ({ level, kind, offer }) => level === "info" && (offer || WORTH_SHOWING.includes(kind)),
  );
  return (
    <>
      <Warnings notices={others.filter(({ level }) => level === "warning")} />
      {suggestions.map((notice) => (
        <Dismissable key={notice.message} notice={notice} />
      ))}
      {routine.length > 0 && <LeftOut notices={routine} />}
    </>
  );
}
