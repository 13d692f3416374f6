// Building the page. A string child is always a text node, so no name from a file becomes markup.

export type Child = Node | string | false | undefined;

type Tags = HTMLElementTagNameMap;
type Properties<Tag extends keyof Tags> = Partial<Omit<Tags[Tag], 'innerHTML' | 'outerHTML'>>;

const present = (children: Child[]) => children.filter((child) => child !== false && child !== undefined);

export function element<Tag extends keyof Tags>(tag: Tag, properties: Properties<Tag> = {}, ...children: Child[]) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...present(children));
  return made;
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

export const box = (className: string, ...children: Child[]) => element('div', { className }, ...children);
export const heading = (text: string) => element('h2', {}, text);
export const note = (text: string) => element('p', { className: 'note' }, text);

/** "max_distance" as "Max distance". */
export function titled(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replace(/[_-]/g, ' ');
}

export function counted(count: number, one: string, several = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : several}`;
}

const CONTROLS = 'button, input, select, summary';
const identity = (control: Element) => `${control.tagName} ${control.ariaLabel ?? control.textContent}`;

/** A part of the page that is built afresh from the state, but never from under the user's hand. */
export class Region {
  private isHeld = false;
  private isStale = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly build: () => Child[],
  ) {
    root.addEventListener('pointerdown', () => (this.isHeld = true));
    root.addEventListener('input', (event) => {
      this.isHeld ||= event.target instanceof HTMLInputElement && event.target.type === 'number';
    });
    // An open list stays held until it gives a choice or loses the focus.
    addEventListener('pointerup', (event) => {
      if (!(event.target instanceof HTMLSelectElement)) this.release();
    });
    addEventListener('pointercancel', () => this.release());
    root.addEventListener('change', () => this.release());
    root.addEventListener('focusout', () => {
      if (!root.matches(':active')) this.release();
    });
  }

  refresh(): void {
    this.isStale = this.isHeld;
    if (this.isHeld) return;
    const focused = document.activeElement;
    const wanted = focused && this.root.contains(focused) ? identity(focused) : undefined;
    const scrolls = this.scrollers().map((scroller) => scroller.scrollTop);
    const chosen = this.chosenItem()?.textContent;
    this.root.replaceChildren(...present(this.build()));
    this.scrollers().forEach((scroller, index) => (scroller.scrollTop = scrolls[index] ?? 0));
    if (this.chosenItem()?.textContent !== chosen) this.chosenItem()?.scrollIntoView({ block: 'nearest' });
    const controls = wanted ? [...this.root.querySelectorAll<HTMLElement>(CONTROLS)] : [];
    controls.find((control) => identity(control) === wanted)?.focus({ preventScroll: true });
  }

  private chosenItem(): Element | null {
    return this.root.querySelector('.item[aria-pressed="true"]');
  }

  private scrollers(): Element[] {
    return [this.root, ...this.root.querySelectorAll('.list')];
  }

  // The click that follows a release has to find its button still there.
  private release(): void {
    setTimeout(() => {
      this.isHeld = false;
      if (this.isStale) this.refresh();
    });
  }
}
