"""Figures as files."""


def test_the_image_converter_follows_no_link(opened, planted):
    _, client = opened(planted)
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="450" height="300">{}</svg>'
    assert client.post("/image/one.pdf", data=svg.format("<text>x</text>")).data.startswith(b"%PDF")
    assert client.post("/image/one.pdf", data=svg.format(f'<image href="{planted}/A.bedpe"/>')).status_code == 400
