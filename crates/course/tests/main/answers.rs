use lanelab_course::{Value, read_mask, read_number};

#[test]
fn a_mask_may_be_written_in_many_ways() {
    let spellings = [
        "0xFF",
        "ff",
        "FFh",
        "0x000000ffu",
        "0XffUL;",
        "0b1111_1111",
        "0b1111'1111",
        "255",
        "２５５",
        "０ｘＦＦ",
        " 0x 0000 00ff ",
        "000000ff",
        "0×ff",
        "`0xff`",
        "00000000 00000000 00000000 11111111",
    ];
    for typed in spellings {
        assert_eq!(read_mask(typed).map(|reading| reading.value), Ok(Value::Mask(255)), "{typed}");
    }
}

#[test]
fn an_ambiguous_mask_says_how_it_was_read() {
    let note = |typed| read_mask(typed).unwrap().note.map(|note| note.to_string());
    assert_eq!(note("55555555").unwrap(), "Read as hex: 0x55555555.");
    assert_eq!(note("0010").unwrap(), "Read as hex: 0x00000010. For binary, start with 0b.");
    assert_eq!(note("255").unwrap(), "Read as decimal: 0x000000ff. For hex, start with 0x.");
    assert_eq!(note("1111000011110000").unwrap(), "Read as binary: 0x0000f0f0.");
    assert_eq!([note("0x55"), note("ff"), note("7")], [None, None, None]);
}

#[test]
fn what_is_not_a_mask_is_refused() {
    for typed in ["", "0x", "even", "-1", "0x-1", "0b12g", "1.5"] {
        assert_eq!(read_mask(typed).unwrap_err().id, "answer-not-a-mask", "{typed}");
    }
    assert_eq!(read_mask("0x1ffffffff").unwrap_err().id, "answer-mask-too-wide");
}

#[test]
fn a_number_may_be_written_in_many_ways() {
    for typed in
        ["1024", " 1024 ", "1,024", "1 024", "1_024", "１０２４", "１，０２４", "+1024", "0x400", "1024.0", "1024。"]
    {
        assert_eq!(read_number(typed).map(|reading| reading.value), Ok(Value::Number(1024)), "{typed}");
    }
    assert_eq!(read_number("−3").unwrap().value, Value::Number(-3));
    assert_eq!(read_number("1 5").unwrap().note.unwrap().to_string(), "Read as 15.");
}

#[test]
fn what_is_not_a_whole_number_is_refused() {
    for typed in ["", "two", "1.25", "1,5", "--1", "ff", "1+1", "99999999999999999999"] {
        assert_eq!(read_number(typed).unwrap_err().id, "answer-not-a-number", "{typed}");
    }
}
