"""How currencies are written, in a cell and in a workbook's number format."""

import re

SIGNS = "$€£¥₹₩₽₺₪₫₱₦฿"
CODES = (
    "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES "
    "KRW MXN MYR NGN NOK NZD PEN PHP PKR PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
)
CURRENCY = f"[A-Z]{{0,3}}[{SIGNS}]|(?i:{'|'.join(CODES.split())}|kr|zł|Kč|Ft|Rs|Fr|lei)"
MONEY = re.compile("salary|pay|wage|cost|bonus|comp|amount|budget|rate|allowance")  # in a title
SIGN_BY_CODE = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}


def currency_of(text: str) -> str:
    """Return a currency in its one usual spelling."""
    return SIGN_BY_CODE.get(text.upper(), text.upper())


def currency_in_format(number_format: str) -> str | None:
    """Return the currency in a format such as `[$€-407] #,##0`, `"CHF" 0.00` or `$#,##0`. `[$-409]`
    names only a language."""
    plain = re.sub(r'\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|_.|["\\]', r"\1", number_format)
    return found[0] if (found := re.search(CURRENCY, plain)) else None
