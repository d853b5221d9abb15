import { byId } from "../lib/dom.js";
import { forgetIfSaved } from "./kept.js";

forgetIfSaved();
byId("print").onclick = () => window.print();
