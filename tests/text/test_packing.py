import pytest

from dedup.text.packing import ZstdError, pack, unpack, unpacked_size


def test_a_packed_text_states_its_size_in_bytes():
    texts = ["", "Größe", "long " * 1_000_000]
    assert [unpack(pack(text)) for text in texts] == texts
    assert [unpacked_size(pack(text)) for text in texts] == [0, 7, 5_000_000]


@pytest.mark.parametrize("length", [0, 3, -1])
def test_a_text_that_was_cut_off_is_refused(length):
    with pytest.raises(ZstdError):
        unpack(pack("a few words")[:length])
