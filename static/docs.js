/** The API's reference. FastAPI's own page for it has an inline script, and paths that ignore a proxy's prefix. */
const swagger = Reflect.get(window, "SwaggerUIBundle");

swagger({
  url: new URL("openapi.json", location.href).href,
  dom_id: "#reference",
  deepLinking: true,
  defaultModelsExpandDepth: 0, // The list of several hundred schemas starts closed.
  validatorUrl: null,
});
