/** The schedules that the picker can show, to and from cron expressions. */
export const DAYS = {
  "*": "Every day",
  "MON-FRI": "Every weekday",
  MON: "Every Monday",
  TUE: "Every Tuesday",
  WED: "Every Wednesday",
  THU: "Every Thursday",
  FRI: "Every Friday",
  SAT: "Every Saturday",
  SUN: "Every Sunday",
};

/** Null for an expression that is more than some days and a time. */
export function picked(cron: string): { days: string; time: string } | null {
  const [, minute, hour, days = ""] = /^(\d\d?) (\d\d?) \* \* (\S+)$/.exec(cron) ?? [];
  if (!minute || !hour || !Object.hasOwn(DAYS, days)) return null;
  return { days, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
}

export function cronOf(days: string, time: string): string {
  const [hour = 0, minute = 0] = time.split(":").map(Number);
  return `${minute} ${hour} * * ${days}`;
}
