/** Writes the types of the API's answers, as the page receives them, to the file that its argument names. */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const PRINT = "import json, server.app; print(json.dumps(server.app.create_app().openapi()))";
const printed = execFileSync(".venv/bin/python", ["-c", PRINT], { maxBuffer: Infinity });

/** A view describes its packed arrays as plain objects of text. */
const isPacked = ({ $ref, additionalProperties }) =>
  $ref?.endsWith("/TypedArray") || additionalProperties?.type === "string";

/** Rewrites one node of the document, if it is a schema. */
function asReceived(_, node) {
  if (!node?.type?.length && !node?.anyOf && !node?.oneOf && !node?.$ref) return node;
  const { title, description, default: usual, minItems, maxItems, prefixItems, ...schema } = node;
  // The page never asks for lists, and api/client.js decodes the other encodings.
  if (schema.anyOf?.some(isPacked) && schema.anyOf.some(({ type }) => type === "array"))
    schema.anyOf = [{ tsType: "Api.TypedArray" }, ...schema.anyOf.filter(({ type }) => type === "null")];
  // An answer has every field, even those with a default.
  if (schema.properties) schema.required = Object.keys(schema.properties);
  return prefixItems ? { ...schema, items: prefixItems, minItems, maxItems } : schema;
}

const { paths, components } = JSON.parse(printed, asReceived);
// The page asks only for data without gaps, so no input that it gets back is null.
components.schemas.Split.properties.x.items.items = { type: "number" };
const answers = Object.entries(paths).flatMap(([path, { get, put = get, post = put }]) => {
  const answer = post.responses[200].content["application/json"];
  return answer ? [[path.replace("/api/", ""), answer.schema]] : [];
});
const properties = {
  ...Object.fromEntries(answers),
  refusal: paths["/api/fit"].post.responses[422].content["application/json"].schema,
};
const types = await compile(
  { type: "object", properties, required: Object.keys(properties), components },
  "Answers",
  {
    additionalProperties: false,
    bannerComment: "/** Generated from the OpenAPI document by `npm run types`. Do not edit. */",
    style: { printWidth: 110 },
  },
);
writeFileSync(process.argv[2], types);
