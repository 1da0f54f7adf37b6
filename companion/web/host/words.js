// The page's own words. They come from the core, which holds the catalogue.

import { language } from "../../../device-gateway/web/shared/language.js";
import { translator } from "../../../device-gateway/web/shared/translator.js";

/** @type {import("../../../device-gateway/web/shared/translator.js").Catalogue} */
export const catalogue = { ja: {}, en: {} };

export const t = translator(catalogue, language);
