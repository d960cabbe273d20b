// The answer that `allocsim render` has made for an element. `www/render/markup.ts` writes it.
import { url } from "allocsim-assets";

const RENDERED = ".rendered";
const TEMPLATE = "template[data-allocsim]";

let hasSeenAny = false;
/** The last page that was fetched. All of its elements ask for it. */
let fetched: { address: string; answers: Promise<HTMLElement[]> } | undefined;

const withoutFragment = (address: string): string => address.replace(/#.*/, "");
const answerIn = (template: HTMLTemplateElement): HTMLElement | null => template.content.querySelector(RENDERED);

/** Where a script has put the page's HTML in, as a router does, the template has not become a shadow. */
export function ownAnswer(element: Element): HTMLElement | null {
  const template = element.querySelector<HTMLTemplateElement>(TEMPLATE);
  template?.remove();
  const answer = template ? answerIn(template) : (element.shadowRoot?.querySelector<HTMLElement>(RENDERED) ?? null);
  hasSeenAny ||= answer !== null;
  return answer;
}

async function answersAt(address: string): Promise<HTMLElement[]> {
  const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  return [...page.querySelectorAll<HTMLTemplateElement>(TEMPLATE)].flatMap((template) => answerIn(template) ?? []);
}

/** Whether the site may be rendered. Where the first page had no embed, the sign of that is a script of its own. */
export function mayBePublished(): boolean {
  const [visit] = performance.getEntriesByType("navigation");
  const hasMoved = visit !== undefined && withoutFragment(visit.name) !== withoutFragment(location.href);
  return hasSeenAny || (hasMoved && url("embed.js").startsWith(`${location.origin}/`));
}

/** A framework builds the next page from its own scripts, which know nothing of the answers in that page's HTML. */
export async function publishedAnswer(key: string): Promise<HTMLElement | null> {
  const address = withoutFragment(location.href);
  if (fetched?.address !== address) fetched = { address, answers: answersAt(address).catch(() => []) };
  const answer = (await fetched.answers).find(({ dataset }) => dataset.input === key);
  return answer ? document.importNode(answer, true) : null;
}
