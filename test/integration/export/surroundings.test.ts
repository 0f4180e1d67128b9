// SQL answers as `predict` does, whatever the columns' types and the session's settings.
import { test } from "vitest";
import { decimalCases, momentCases, storedAs } from "../../support/stored-cases";
import { expectAgreement } from "./runners";

test("PostgreSQL, with single precision and in another time zone", () => {
  const session = "SET LOCAL TIME ZONE 'America/Los_Angeles'; SET LOCAL DateStyle = 'SQL, DMY';";
  return expectAgreement("PostgreSQL", [
    ...["REAL", "DOUBLE PRECISION", "NUMERIC"].flatMap((type) => storedAs(decimalCases(), "number", type)),
    ...["TIMESTAMPTZ", "TIMESTAMP", "TEXT"].flatMap((type) => storedAs(momentCases(), "date", type, session)),
    ...storedAs(momentCases(24), "date", "DATE", session),
  ]);
});

test("SQLite, with any declared type", () =>
  expectAgreement("SQLite", [
    ...["REAL", "NUMERIC", ""].flatMap((type) => storedAs(decimalCases(), "number", type)),
    ...["TEXT", "TIMESTAMP"].flatMap((type) => storedAs(momentCases(), "date", type)),
  ]));
