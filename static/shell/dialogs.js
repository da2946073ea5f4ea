/** The dialogs that every tab offers. */
import { lazy, onDemand } from "../ui/lazy.js";

/** @import { Address } from "./address.js" */

const lessons = lazy(() => import("../course/lesson-list.js"));
const selfTest = onDemand(() => import("../course/self-test.js"));
const share = lazy(() => import("./share/share.js"));
const exporting = lazy(() => import("./export/export.js"));
const search = lazy(() => import("../course/glossary/search.js"));
const glossary = lazy(() => import("../course/glossary/sheets.js"));

/**
 * @param {Address} address
 * @param {import("../course/progress-file.js").Message} [message]
 */
export const showLessonList = async (address, message) => (await lessons()).showLessonList(address, message);
/**
 * @param {Address} address
 * @param {(wasShown: boolean) => void} onLeft
 */
export const showSelfTest = async (address, onLeft) => (await selfTest()).showSelfTest(address, onLeft);
/** @param {Address} address */
export const showShare = async (address) => (await share()).showShare(address);
export const showExport = async () => (await exporting()).showExport();
/** @param {Address} address */
export const showSearch = async (address) => (await search()).showSearch(address);
export const showGlossary = async () => (await glossary()).showGlossary();
export const showFormulas = async () => (await glossary()).showFormulas();
