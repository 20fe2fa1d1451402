// The shapes in which questions are answered. Tokens and money are estimates unless a name or basis says otherwise.
export type * from "./advice";
export type * from "./conversation";
export type * from "./overview";
export type * from "./request";
export type * from "./tables";
export * from "./timeline";
