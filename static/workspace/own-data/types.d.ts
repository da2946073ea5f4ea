/** What POST /api/tables answers. server/tables/table.py describes each field. */
declare namespace Api {
  interface Column {
    name: string;
    type: "number" | "date" | "text";
    values: (Label | null)[];
    unit: string | null;
  }
  interface Table {
    columns: Column[];
    format: { sheets: string[] };
    assumptions: string[];
    warnings: string[];
  }
}
