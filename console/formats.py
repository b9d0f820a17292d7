"""Times, dates and money as people read them."""

from datetime import date, datetime, timedelta

from core.i18n import _, ngettext


def moment(at: datetime, now: datetime) -> str:
    """In `now`'s zone, with only as much of the date as differs from today."""
    local = at.astimezone(now.tzinfo)
    if local.date() == now.date():
        return f"{local:%H:%M}"
    year = "" if local.year == now.year else f"{local.year}/"
    return f"{year}{local.month}/{local.day} {local:%H:%M}"


def day(value: date, *, year: bool = True) -> str:
    weekday = _("Mon Tue Wed Thu Fri Sat Sun").split()[value.weekday()]
    digits = f"{value:%Y/%m/%d}" if year else month_day(value)
    return _("{date} ({weekday})").format(date=digits, weekday=weekday)


def month_day(value: date) -> str:
    return f"{value.month}/{value.day:02}"


def duration(span: timedelta) -> str:
    minutes = max(0, int(span.total_seconds())) // 60
    hours, days = minutes // 60, minutes // (24 * 60)
    if days >= 2:
        return ngettext("{count} day", "{count} days", days).format(count=days)
    return _("{count} h").format(count=hours) if hours else _("{count} min").format(count=minutes)


def money(amount: int) -> str:
    return f"NT${amount:,}"


def sentences(*parts: str) -> str:
    """A Chinese full stop brings its own space."""
    return " ".join(parts).replace("。 ", "。")


def joined(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)
