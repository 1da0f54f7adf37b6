// The modules that the gateway makes from protocol/locales/LANGUAGE/page-NAME.ftl.

declare module "*/words/console.js" {
  const catalogue: import("../../../device-gateway/web/shared/translator.js").Catalogue;
  export default catalogue;
}

declare module "*/words/robot.js" {
  const catalogue: import("../../../device-gateway/web/shared/translator.js").Catalogue;
  export default catalogue;
}

declare module "*/words/stage.js" {
  const catalogue: import("../../../device-gateway/web/shared/translator.js").Catalogue;
  export default catalogue;
}
