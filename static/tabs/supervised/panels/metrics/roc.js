/** Each class against the rest as the threshold falls, with a ring where the model's own predictions stand. */
import { fixed } from "../../../../lib/format.js";
import { curve, pin } from "../../../../plot/marks.js";
import { classColour } from "../../../../plot/palette.js";
import { DIAGONAL, figure, GUIDE } from "./figure.js";

/** @param {number} index */
const strokeOf = (index) => ({ colour: classColour(index), width: 4 });

export function rocChart() {
  const { element, show } = figure("roc", "False positive rate", "True positive rate");
  return {
    element,
    /** @param {Api.Metrics} metrics */
    show({ roc, auc, confusion, recall }) {
      // A step that was fetched while the panel was closed has its curves a moment later.
      element.classList.toggle("stale", auc !== null && !roc);
      const curves = (roc ?? []).map((one) =>
        curve(one.false_positive_rate, one.true_positive_rate, strokeOf(one.class_index)),
      );
      const [tn, fp] = confusion?.[0] ?? [];
      const mark = confusion?.length === 2 && curves.length ? pin([fp / (fp + tn), recall ?? 0]) : [];
      const words =
        auc === null
          ? "ROC needs points of two classes."
          : `ROC: ${(roc ? curves.length > 1 : confusion?.length !== 2) ? "mean " : ""}AUC ${fixed(auc, 3)}`;
      show([DIAGONAL, ...curves, ...mark], words);
    },
  };
}

/**
 * Each precision holds over the rise in recall that leads to it, so the area beneath is the average precision.
 * @param {Api.PrecisionRecall} points
 */
const steps = ({ precision, recall, class_index }) =>
  curve(
    recall.flatMap((value, i) => [recall[i - 1] ?? 0, value]),
    precision.flatMap((value) => [value, value]),
    strokeOf(class_index),
  );

export function precisionRecallChart() {
  const { element, show } = figure("precision-recall", "Recall", "Precision");
  return {
    element,
    /**
     * @param {Api.Metrics} metrics
     * @param {Api.PrecisionRecall[]} curves
     */
    show({ confusion, precision, recall }, curves) {
      if (!curves.length) return show([], "This curve needs points of two classes.");
      const [two, [{ prevalence }]] = [confusion?.length === 2, curves];
      const guessing = two ? [curve([0, 1], [prevalence, prevalence], GUIDE)] : [];
      const mark = two && precision !== null && recall !== null ? pin([recall, precision]) : [];
      const mean = curves.reduce((sum, one) => sum + one.average_precision, 0) / curves.length;
      show(
        [...guessing, ...curves.map(steps), ...mark],
        `${two ? "Average" : "Mean average"} precision ${fixed(mean, 3)}`,
      );
    },
  };
}
