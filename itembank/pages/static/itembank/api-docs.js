const domNode = document.getElementById("api");
SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = domNode.dataset.csrf;
    return request;
  },
});
