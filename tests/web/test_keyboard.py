from playwright.sync_api import expect

from scripts.page_driver import served


def test_the_arrow_keys_and_enter_tap_a_picture(visit, home, samples, truth):
    want = truth["thief.jpg"]
    with served(home) as address:
        page = visit(f"{address}#dispute")
        page.set_input_files("input[type=file]:not([capture])", samples / "thief.jpg")
        picture = page.get_by_alt_text("The table")
        expect(picture).to_be_visible()
        page.wait_for_function("(picture) => picture.naturalWidth", arg=picture.element_handle())
        picture.focus()
        for at, side, keys in zip(want["centres"][want["thief"]], (1920, 1080), ("Left Right", "Up Down"), strict=True):
            steps = round((at / side - 0.5) / 0.025)
            for _ in range(abs(steps)):
                page.keyboard.press(f"Arrow{keys.split()[steps > 0]}")
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text("Right: this is the thief.")
