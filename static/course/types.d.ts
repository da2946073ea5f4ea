/** What /api/lessons answers. */
declare namespace Api {
  interface TextElement {
    tag: string;
    attributes: Record<string, string>;
    children: RichText;
  }

  type RichText = (TextElement | string)[];

  interface LessonEntry {
    id: string;
    title: string;
    part: string;
  }

  interface LessonPage {
    stage: "question" | "experiment" | "explanation" | "try";
    text: RichText;
    state: Settings;
    controls: string[];
    verdict: Advice["kind"] | "none" | null;
  }

  interface Lesson extends LessonEntry {
    file: string;
    pages: LessonPage[];
    choices: RichText[];
    answer: number;
  }
}
