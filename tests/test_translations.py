import gettext
import re
from string import Formatter

from tests.support import catalogue

# Mainland usage and simplified characters that have no place in Taiwanese text.
NOT_TAIWANESE = (
    "信息|網絡|軟件|數據庫|服務器|默認|設置|用戶|賬|登錄|視頻|打印|屏幕|文件夾|鼠標"
    "|[这为们个说时发单认订务录]"
)


def first(text):
    return text if isinstance(text, str) else text[0]


def fields(text):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name}


def test_every_string_has_its_traditional_chinese_with_the_same_fields():
    with catalogue.MO.open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    written, faults = catalogue.load(), []
    for message in filter(lambda message: message.id, catalogue.extract()):
        known = written.get(message.id, message.context)
        chinese = first(known.string) if known else ""
        english = message.id[1] if message.pluralizable else message.id
        if message.pluralizable:
            shown = compiled.ngettext(*message.id, 2)
        else:
            shown = (
                compiled.pgettext(message.context, english)
                if message.context
                else compiled.gettext(english)
            )
        if (
            shown != chinese
            or fields(chinese) != fields(english)
            or re.search(NOT_TAIWANESE, chinese)
        ):
            faults.append((english, chinese))
    assert faults == []


def test_nothing_says_that_a_message_was_delivered():
    texts = [f"{first(message.id)} {first(message.string)}" for message in catalogue.load()]
    assert [text for text in texts if re.search("(?i)delivered|已送達", text)] == []
