declare module "*/pdf.min.mjs" {
  export * from "pdfjs-dist";
}
