// The stage's own words.

import catalogue from "../../words/stage.js";
import { language } from "../shared/language.js";
import { translator } from "../shared/translator.js";

export const t = translator(catalogue, language);
