"""The pages in a real Chromium, as a phone shows them and as they print."""

import re
import shutil
from itertools import pairwise

import pytest
from playwright.async_api import async_playwright

from bot.club.players import roster
from bot.club.values import Guest
from tests.teams.captain import ROSTER

PHONE = {"width": 360, "height": 740}
OFFLINE = ["--host-resolver-rules=MAP * ^NOTFOUND", "--no-proxy-server"]
# Of each visible piece of text: its colour, the colour behind it, and its size.
TEXTS = """() => [...document.body.querySelectorAll("*")]
  .filter(e => e.offsetParent && [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
  .map(e => {
    let behind = e;
    while (getComputedStyle(behind).backgroundColor.endsWith(", 0)") && behind.parentElement)
      behind = behind.parentElement;
    const own = getComputedStyle(e);
    return [own.color, getComputedStyle(behind).backgroundColor, parseFloat(own.fontSize)];
  })"""
HEADINGS = """() => [...document.querySelectorAll("h1, h2, h3")]
  .filter(e => e.offsetParent).map(e => [+e.tagName[1], e.textContent])"""


@pytest.fixture(scope="module")
async def browser():
    async with async_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        assert path, "scripts/test installs Chromium"
        running = await playwright.chromium.launch(executable_path=path, args=OFFLINE)
        yield running
        await running.close()


@pytest.fixture
async def opened(browser, tmp_path):
    tab, file, fetched = await browser.new_page(viewport=PHONE), tmp_path / "club.html", []
    tab.on("request", lambda request: fetched.append(request.url))
    tab.on("console", lambda message: fetched.append(message.text))  # such as a refusal to fetch

    async def open_file(text):
        file.write_text(text, encoding="utf-8")
        await tab.goto(file.as_uri())
        return tab

    yield open_file
    await tab.close()
    assert set(fetched) == {file.as_uri()}


def luminance(colour):
    """As WCAG 2 defines it."""
    parts = (int(part) / 255 for part in re.findall(r"\d+", colour)[:3])
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def contrast(one, other):
    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


async def test_every_page_reads_on_a_phone_in_light_and_dark(busy, opened):
    tab = await opened(text := await busy.html(in_full=True))
    assert await tab.evaluate(HEADINGS) == [[1, "Ratings"]] and "<script" not in text
    keys = re.findall(r'<article id="(.*?)"', text)
    for key in [k for k in keys if not k.startswith("player")] + keys[-3:-1]:
        await tab.evaluate("key => { location.hash = key }", key)
        levels = [level for level, _ in await tab.evaluate(HEADINGS)]
        assert levels.count(1) == levels[0] == 1 and all(b - a < 2 for a, b in pairwise(levels))
        assert await tab.evaluate("[document.documentElement.scrollWidth, scrollY]") == [360, 0], (
            key
        )
        for scheme in ("light", "dark"):
            await tab.emulate_media(color_scheme=scheme)
            texts = await tab.evaluate(TEXTS)
            assert {luminance(behind) > 0.5 for _, behind, _ in texts} == {scheme == "light"}
            assert min(contrast(ink, behind) for ink, behind, _ in texts) >= 4.5
            assert min(size for *_, size in texts) >= 14


async def test_links_lead_from_page_to_page_and_a_page_prints_black_on_white(busy, opened):
    tab = await opened(await busy.html())
    for name in ("Events", "Winter Swiss", "Ann L."):
        await tab.get_by_role("link", name=name, exact=True).first.click()
        assert (await tab.evaluate(HEADINGS))[0] == [1, name]
    await tab.go_back()
    await tab.emulate_media(media="print", color_scheme="dark")
    assert all(
        luminance(ink) < 0.2 < luminance(paper) for ink, paper, _ in await tab.evaluate(TEXTS)
    )
    assert not await tab.get_by_role("navigation").is_visible()
    assert len(re.findall(rb"/Type /Page\b", await tab.pdf())) == 1


async def test_names_stay_text(empty, opened):
    hostile = '"><img src=x onerror=alert(1)>{{7*7}}</style>'
    await empty.load(ROSTER)
    await empty.do(roster.rename, Guest("Ann Lee"), "<b>Ann</b> &amp; <script>x</script>")
    await empty.create([Guest("Ben Ray"), Guest("Cleo Diaz")], hostile)
    await empty.team(hostile)
    tab = await opened(await empty.html(in_full=True, name=hostile))
    assert await tab.title() == hostile and await tab.locator("img, script, b").count() == 0
    await tab.get_by_role("link", name="<b>Ann</b> &amp; <script>x</script>").click()
    for place in ("Events", "Teams"):
        await tab.get_by_role("link", name=place).click()
        await tab.get_by_role("link", name=hostile).click()
        assert (await tab.evaluate(HEADINGS))[0] == [1, hostile]
