<?xml version="1.0" encoding="US-ASCII"?>
<dblpperson name="Uma Pine" pid="900/30" n="1">
<person key="homepages/900/30" mdate="2021-01-01">
<author pid="900/30">Uma Pine</author><note type="affiliation">Dune Institute</note>
</person>
<r><inproceedings key="conf/dune/PineF21" mdate="2021-06-01">
<author pid="900/30">Uma Pine</author><author pid="900/20">Ida Fir</author>
<title>Dunes that sing.</title><pages>3-8</pages><year>2021</year><booktitle>DUNE</booktitle>
</inproceedings></r>
</dblpperson>
