import MarkdownIt, { type Token } from "markdown-it";
import { createElement, Fragment, memo, type ReactElement, type ReactNode } from "react";

/** With HTML off, a tag in the text stays text. The tokens become React's elements, so no markup is ever parsed. */
const parser = new MarkdownIt({ html: false, breaks: true }).disable("reference");

/** An address is shown and never followed, since the page uses no network. */
const address = (url: string | number | null, children: ReactNode): ReactElement => (
  <span className="address" title={String(url)}>
    {children}
  </span>
);

function container(token: Token, children: ReactNode[]): ReactNode {
  if (token.type === "link_open") return address(token.attrGet("href"), createElement(Fragment, null, ...children));
  // A message's headings are no part of the page's outline.
  if (token.type === "heading_open") return createElement("p", { className: "heading" }, ...children);
  if (token.hidden) return createElement(Fragment, null, ...children);
  return createElement(token.tag, { start: token.attrGet("start") }, ...children);
}

function leaf(token: Token): ReactNode {
  switch (token.type) {
    case "inline":
      return elementsOf(token.children ?? []);
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <pre>{token.content}</pre>;
    case "image":
      return address(token.attrGet("src"), token.content || token.attrGet("src"));
    default:
      return token.tag ? createElement(token.tag) : token.content;
  }
}

function elementsOf(tokens: Token[]): ReactElement {
  const open: { token?: Token; children: ReactNode[] }[] = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting > 0) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting < 0 ? open.pop()! : null;
    open.at(-1)!.children.push(closed ? container(closed.token!, closed.children) : leaf(token));
  }
  return createElement(Fragment, null, ...open[0].children);
}

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactElement {
  return <div className="markdown">{elementsOf(parser.parse(text, {}))}</div>;
});
