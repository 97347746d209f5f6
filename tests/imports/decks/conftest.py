import pytest


@pytest.fixture(autouse=True)
def quick_renderer(request, monkeypatch, tmp_path):
    """Only marked tests find LibreOffice. The others draw with the renderer from PyPI."""
    if not request.node.get_closest_marker("libreoffice"):
        monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture(params=["rpptx", pytest.param("libreoffice", marks=pytest.mark.libreoffice)])
def renderer(request):
    return request.param
