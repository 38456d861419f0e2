#include "pebstool/page.h"

const char page_style[] =
    "body{font:14px/1.45 system-ui,sans-serif;color:#1d2330;background:#fff;margin:24px 32px}"
    "h1{font-size:22px;margin:0}h2{font-size:17px;margin:26px 0 8px}h3{font-size:14px;margin:18px 0 6px}"
    "p{margin:4px 0}a{color:inherit}small,.note{color:#596273}"
    "pre{background:#f4f5f8;padding:8px 12px;margin:4px 0 10px;font-size:12px;white-space:pre-wrap;"
    "overflow-wrap:anywhere}"
    "table{border-collapse:collapse}th{text-align:left;font-weight:400}"
    ".scroll{overflow-x:auto}"
    ".matrix td{min-width:17px;height:22px;padding:0;text-align:center;font-size:11px;border:1px solid #fff}"
    ".matrix tbody th{white-space:nowrap;padding:0 8px 0 0}"
    ".matrix thead th{vertical-align:bottom;padding:0 0 4px}"
    ".matrix thead span{writing-mode:vertical-rl;transform:rotate(180deg);white-space:nowrap;font-size:11px}"
    ".pass{background:#cdebd6;color:#14602f}.fail{background:#c62f36;color:#fff}"
    ".inconclusive{background:#f6cd5c;color:#4d3900}.skip{background:#eceef2;color:#596273}"
    ".emulated{background:#e6defa;color:#452a94}p.emulated{padding:6px 12px;margin:10px 0}"
    ".badge{border-radius:3px;padding:1px 7px;font-size:12px;white-space:nowrap}"
    "details.log{border-top:1px solid #d9dde5;padding:10px 0}summary{cursor:pointer}"
    ".columns{display:flex;flex-wrap:wrap;gap:0 40px}.columns>div{flex:1 1 340px}"
    ".columns>div:first-child{flex:2 1 720px}"
    ".rows{width:100%;font-size:12px}.rows th{white-space:nowrap;width:1%}.rows th,.rows td{padding:1px 8px 1px 0}"
    ".rows thead{color:#596273}.rows td.sign{width:18px;min-width:18px;padding:0;text-align:center}"
    ".rows .sign+th{padding-left:8px}.rows td.wide{width:60%}"
    ".bar{display:flex;height:18px;line-height:18px;font-size:11px;background:#f4f5f8}"
    ".bar span{overflow:hidden;white-space:nowrap;text-indent:5px;box-shadow:inset -1px 0 #fff}"
    ".fits{background:#2f6fb3;color:#fff}.fits+.fits{background:#5a93cf}.contradicts{background:#d4572a;color:#fff}"
    ".unknown,.unjudged{background:#b9c0cc}"
    ".level{display:inline-block;height:12px;margin-right:6px;vertical-align:-1px;background:#2f6fb3}";

void put_markup(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(markup, file);
}

const char *verdict_sign(enum verdict verdict)
{
    static const char *const signs[] = {
        [VERDICT_PASS] = "\u2713", [VERDICT_SKIP] = "\u2013", [VERDICT_INCONCLUSIVE] = "?", [VERDICT_FAIL] = "\u2717"};
    return signs[verdict];
}

void put_badges(FILE *file, const struct run *run)
{
    enum status status = run_status(run);
    const char *look = status == STATUS_PASSED ? "pass" : status == STATUS_FAILED ? "fail" : "inconclusive";
    put_markup(file, "<span class=\"badge %s\">%s</span>", look, status_name(status));
    if (run_is_emulated(run))
        fputs(" <span class=\"badge emulated\">emulated</span>", file);
}
