// All that is known of providers, their protocols and their models. No other code tests one of their names.

export { apiOf } from "./apis";
export { premiumMultiple } from "./premiums";
export { catalogueWindow, isMillionTokenClaude } from "./windows";
