"""A clipboard in the form that Word writes, and small media files."""
# ruff: noqa: E501

import io
import wave

from PIL import Image


def png(colour="teal", size=(160, 60)):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, "PNG")
    return buffer.getvalue()


def wav(seconds=2):
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(100, 150)) * 160 * seconds)
    return buffer.getvalue()


def _entry(level, marker, text):
    return f"""<p class=MsoListParagraph style='text-indent:-18pt;mso-list:l0 level{level} lfo1'><![if
 !supportLists]><span style='font-family:Symbol'><span style='mso-list:Ignore'>{marker}<span
style='font:7.0pt "Times New Roman"'>&nbsp;&nbsp; </span></span></span><![endif]>{text}<o:p></o:p></p>
""".replace("if\n !", "if !")


WORD = f"""<html xmlns:o="urn:schemas-microsoft-com:office:office"><head><meta name=Generator
content="Microsoft Word 15"><link rel=File-List href="file:///C:/Temp/clip_filelist.xml">
<!--[if gte mso 9]><xml><w:WordDocument><w:View>Normal</w:View></w:WordDocument></xml><![endif]-->
<style><!-- p.MsoNormal {{margin:0cm; font-family:"Calibri"}} --></style></head>
<body lang=EN-GB style='tab-interval:36.0pt'><!--StartFragment-->
<p class=MsoNormal><span style='font-size:14pt;color:red;mso-bidi-font-weight:bold'>Mix
<b>warm</b> H<sub>2</sub>O<span class=msoDel><del>, slowly</del></span> for <span
style='font-family:Symbol'>p</span> minutes.<o:p></o:p></span></p>
<p class=MsoNormal><o:p>&nbsp;</o:p></p>
{_entry(1, "·", "flour")}{_entry(2, "b)", "sifted")}{_entry(1, "·", "salt")}
<p class=MsoNormal>Take <!--[if gte msEquation 12]><m:oMath><m:f><m:fPr><span
style='font-family:"Cambria Math"'><m:ctrlPr></m:ctrlPr></span></m:fPr><m:num><i><span><m:r>3</m:r
></span></i></m:num><m:den><i><m:r>x</m:r></i></m:den></m:f></m:oMath><![endif]--><![if !msEquation]><span
style='position:relative'><!--[if gte vml 1]><v:shape><v:imagedata src="file:///C:/Temp/clip_image001.png"/>
</v:shape><![endif]--><![if !vml]><img src="file:///C:/Temp/clip_image002.png"><![endif]></span><![endif]>
of it.</p>
<table class=MsoTableGrid border=1 style='border-collapse:collapse'><tr><td width=301 valign=top>
<p class=MsoNormal>Cups<o:p></o:p></p></td><td><p class=MsoNormal>4</p></td></tr></table>
<p class=MsoNormal><![if !vml]><img width=160 height=60 src="file:///C:/Temp/clip_image003.png"
alt="A bowl" v:shapes="Picture_x0020_1"><![endif]></p><!--EndFragment--></body></html>"""


def rtf(crop=0):
    pictures = (
        rf"{{\*\shppict{{\pict{{\*\picprop{{\sp{{\sn shapeType}}{{\sv 75}}}}}}\piccropl{cut}\picw9"
        rf"\pngblip\bliptag-5{{\*\blipuid 0a1b}}{png(colour).hex()}}}}}"
        r"{\nonshppict{\pict\wmetafile8 0100}}"
        for colour, cut in (("black", 0), ("teal", crop))
    )
    return rf"{{\rtf1 {''.join(pictures)}}}"
