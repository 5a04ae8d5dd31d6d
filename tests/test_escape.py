from regproof.render.escape import for_latex, for_markdown, for_terminal


def test_control_characters_are_spelled_out_and_other_text_is_kept():
    assert for_terminal("价格\x1b[2J\u202e\n") == "价格\\x1b[2J\\u202e\n"


def test_latex_commands_become_text():
    assert for_latex(r"\input{a_b} 5%") == r"\textbackslash{}input\{a\_b\} 5\%"


def test_markdown_markup_becomes_text():
    assert for_markdown("<b>[a](x)|$") == r"\<b\>\[a\](x)\|\$"
