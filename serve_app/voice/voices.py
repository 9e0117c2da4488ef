"""The voices that the page offers. Any other of the service's can be named in a setting or a request."""

from typing import Literal

from serve_app.schemas import Schema

Gender = Literal["female", "male"]


class VoiceOut(Schema):
    id: str
    name: str
    locale: str
    gender: Gender


def _voices(locale: str, *, female: str = "", male: str = "") -> list[VoiceOut]:
    names: dict[Gender, str] = {"female": female, "male": male}
    return [
        VoiceOut(id=f"{locale}-{name}Neural", name=name, locale=locale, gender=gender)
        for gender in names
        for name in names[gender].split()
    ]


VOICES = [
    *_voices("zh-CN", female="Xiaoxiao Xiaoyi", male="Yunjian Yunxi Yunxia Yunyang"),
    *_voices("zh-CN-liaoning", female="Xiaobei"),
    *_voices("zh-CN-shaanxi", female="Xiaoni"),
    *_voices("zh-HK", female="HiuGaai HiuMaan", male="WanLung"),
    *_voices("zh-TW", female="HsiaoChen HsiaoYu", male="YunJhe"),
    *_voices("en-US", female="Aria Jenny EmmaMultilingual", male="Guy Christopher AndrewMultilingual"),
    *_voices("en-GB", female="Sonia", male="Ryan"),
    *_voices("ja-JP", female="Nanami", male="Keita"),
]
