import { formatMoney } from "../util/format";
import { t } from "../util/translate";

/** A plan's requests are not paid by the token, so their dollars are only what the API would charge. */
export const formatBill = (dollars: number, isAtApiPrices: boolean): string =>
  isAtApiPrices ? t("{0} at API prices", formatMoney(dollars)) : formatMoney(dollars);
