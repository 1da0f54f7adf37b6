// The page's own words, in the visitor's language.

import catalogue from "../../words/robot.js";
import { language } from "../shared/language.js";
import { translator } from "../shared/translator.js";

export const t = translator(catalogue, language);
