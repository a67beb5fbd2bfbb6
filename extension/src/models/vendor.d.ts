declare module "*/ort.wasm.min.mjs" {
  export * from "onnxruntime-web/wasm";
}
