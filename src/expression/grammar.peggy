// SQL's expressions, with SQLite's precedence, loosest first. syntax.ts has the type of the result.
{{
  const call = (name, args, { start, end }) => ({ kind: "call", name, args, start, end });
  const between = (first, last) => ({ start: first.start, end: last.end });
  const negatedIf = (not, node) => (not ? call("not", [node], node) : node);
  const fromLeft = (head, tail) =>
    tail.reduce((left, [name, right]) => call(name, [left, right], between(left, right)), head);
  const all = (name, args) => (args.length > 1 ? call(name, args, between(args[0], args.at(-1))) : args[0]);
}}

Whole = _ @Or _

Or = args:And|1.., _ OR _| { return all("or", args); }
And = args:Not|1.., _ AND _| { return all("and", args); }
Not = NOT _ value:Not { return call("not", [value], range()); } / Test

Test = head:Comparison tail:(_ @TestEnd)* {
  return tail.reduce((left, { not, name, args, end }) =>
    negatedIf(not, call(name, [left, ...args], { start: left.start, end })), head);
}
TestEnd
  = sign:$("==" / "=" / "!=" / "<>") _ right:Comparison
    { return { name: sign[0] === "=" ? "=" : "<>", args: [right], ...range() }; }
  / IS _ not:(NOT _)? right:Comparison { return { not, name: "is", args: [right], ...range() }; }
  / not:(NOT _)? test:Membership { return { not, ...test, ...range() }; }
Membership
  = IN _ "(" _ args:List ")" { return { name: "in", args }; }
  / LIKE _ pattern:Comparison { return { name: "like", args: [pattern] }; }
  / BETWEEN _ low:Comparison _ AND _ high:Comparison { return { name: "between", args: [low, high] }; }

Comparison = head:Sum tail:(_ @$("<=" / ">=" / "<" !">" / ">") _ @Sum)* { return fromLeft(head, tail); }
Sum = head:Product tail:(_ @("+" / Minus) _ @Product)* { return fromLeft(head, tail); }
Product = head:Joined tail:(_ @[*/%] _ @Joined)* { return fromLeft(head, tail); }
Joined = head:Signed tail:(_ @"||" _ @Signed)* { return fromLeft(head, tail); }
Signed = sign:("+" / Minus) _ value:Signed { return call(sign, [value], range()); } / Value

// In SQL, two start a comment.
Minus = $("-" !"-")

Value
  = "(" _ inner:Or _ ")" { return { ...inner, ...range() }; }
  / CASE _ subject:(@Or _)? whens:(WHEN _ @Or _ THEN _ @Or _)+ otherwise:(ELSE _ @Or _)? END {
      const last = otherwise ?? { kind: "literal", value: null, ...range() };
      return call(subject ? "case of" : "case", [...(subject ? [subject] : []), ...whens.flat(), last], range());
    }
  / "cast"i _ "(" _ value:Or _ AS _ type:TypeName _ ")" { return call(`cast as ${type}`, [value], range()); }
  / "extract"i _ "(" _ part:Word _ FROM _ value:Or _ ")" { return call(part.toLowerCase(), [value], range()); }
  / value:Literal { return { kind: "literal", value, ...range() }; }
  / !(("cast"i / "extract"i) !Letter) name:Word _ "(" _ args:List ")" { return call(name.toLowerCase(), args, range()); }
  / name:Name { return { kind: "name", name, ...range() }; }

List = @(@Or _)|.., "," _|
TypeName "a type" = word:Word (_ "precision"i)? { return word.toLowerCase(); }

Literal = Number / Text / NULL { return null; } / TRUE { return true; } / FALSE { return false; }
Number "a value" = digits:$(([0-9]+ ("." [0-9]*)? / "." [0-9]+) ("e"i [-+]? [0-9]+)?) !Letter { return Number(digits); }
Text = ("date"i _ / "timestamp"i _)? "'" text:$([^']+ / "''")* "'" { return text.replaceAll("''", "'"); }

Name
  = '"' name:$([^"]+ / '""')* '"' { return name.replaceAll('""', '"'); }
  / "`" name:$([^`]+ / "``")* "`" { return name.replaceAll("``", "`"); }
  / "[" @$[^\]]* "]"
  / Word
Word "a value" = !Keyword @$(![0-9] Letter+)
Letter = char:. &{ return /[\p{L}\p{M}\p{N}_]/u.test(char); }

Keyword = AND / AS / BETWEEN / CASE / ELSE / END / FALSE / FROM / IN / IS / LIKE / NOT / NULL / OR / THEN / TRUE / WHEN
AND = "and"i !Letter
AS = "as"i !Letter
BETWEEN = "between"i !Letter
CASE = "case"i !Letter
ELSE = "else"i !Letter
END = "end"i !Letter
FALSE = "false"i !Letter
FROM = "from"i !Letter
IN = "in"i !Letter
IS = "is"i !Letter
LIKE = "like"i !Letter
NOT = "not"i !Letter
NULL = "null"i !Letter
OR = "or"i !Letter
THEN = "then"i !Letter
TRUE = "true"i !Letter
WHEN = "when"i !Letter

_ "space" = [ \t\r\n\u00a0]*
