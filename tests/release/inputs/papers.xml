<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE dblp SYSTEM "dblp.dtd">
<dblp>
<proceedings key="conf/toy/2021" mdate="2022-01-05">
<editor>Eva van der Berg</editor><editor>Tom Reed III</editor>
<title>Proceedings of the 7th Symposium on Toy Systems, TOY 2021, Lund, Sweden</title>
<booktitle>TOY</booktitle><publisher>Pebble Press</publisher><series>Pebble Notes</series><volume>70</volume>
<year>2021</year><isbn>978-0-00-000000-2</isbn><ee>https://doi.org/10.5555/toy.2021</ee>
</proceedings>
<inproceedings key="conf/toy/MollerTN21" mdate="2022-01-05">
<author orcid="0000-0002-1825-0097">J&ouml;rg M&ouml;ller</author><author>Mei Tan 0002</author><author>In&eacute;s N&uacute;&ntilde;ez</author>
<title>Sparse graph kernels for tiny machines.</title>
<pages>11-24</pages><year>2021</year><booktitle>TOY</booktitle>
<ee>https://doi.org/10.5555/toy.2021.2</ee><crossref>conf/toy/2021</crossref>
</inproceedings>
<inproceedings key="conf/toy/TanR21" mdate="2022-01-05">
<author>Mei Tan 0001</author><author>Tom Reed III</author>
<title>ZAP: Graphics on FPGA &amp; GPU Boards at 50% Power.</title>
<pages>25-31</pages><year>2021</year><booktitle>TOY</booktitle><crossref>conf/toy/2021</crossref>
</inproceedings>
<inproceedings key="conf/toy/Berg19" mdate="2020-02-01">
<author>Eva van der Berg</author>
<title>Teaching an FPGA to Count.</title>
<pages>1-4</pages><year>2019</year><booktitle>PLAY@TOY</booktitle>
</inproceedings>
<article key="journals/corr/abs-2003-99991" publtype="informal" mdate="2020-04-01">
<author>J&ouml;rg M&ouml;ller</author><author>Mei Tan 0002</author><author>In&eacute;s N&uacute;&ntilde;ez</author>
<title>Sparse graph kernels for tiny machines.</title>
<year>2020</year><journal>CoRR</journal><volume>abs/2003.99991</volume><ee>https://arxiv.org/abs/2003.99991</ee>
</article>
<article key="journals/jtoy/NunezB22" mdate="2022-09-01">
<author>In&eacute;s N&uacute;&ntilde;ez</author><author>Eva van der Berg</author>
<title>A survey of tensor layouts.</title>
<pages>101-140</pages><year>2022</year><journal>J. Toy Syst.</journal><volume>12</volume><number>3</number>
<ee>https://doi.org/10.5555/jtoy.12.3</ee>
</article>
<article key="journals/jtoy/Moller98" mdate="2010-09-01">
<author>J&ouml;rg M&ouml;ller</author>
<title>Tensor algebra by hand.</title>
<pages>5-9</pages><year>1998</year><journal>J. Toy Syst.</journal><volume>1</volume><number>1</number>
</article>
<phdthesis key="phd/Tan18" mdate="2019-03-01">
<author>Mei Tan 0002</author>
<title>Scheduling for patient machines.</title>
<year>2018</year><school>University of Pebbleton</school>
</phdthesis>
<book key="books/pebble/Reed15" mdate="2016-03-01">
<author>Tom Reed III</author>
<title>Compilers for the curious.</title>
<year>2015</year><publisher>Pebble Press</publisher><isbn>978-0-00-000001-9</isbn>
</book>
<incollection key="books/loop/16/Berg16" mdate="2017-03-01">
<author>Eva van der Berg</author>
<title>Loops and their habits.</title>
<pages>33-60</pages><year>2016</year><booktitle>Handbook of Loops</booktitle>
</incollection>
<data key="data/pebble/Nunez24" mdate="2024-03-01">
<author>In&eacute;s N&uacute;&ntilde;ez</author>
<title>Timings of tiny machines.</title>
<year>2024</year><publisher>Pebble Archive</publisher><ee>https://doi.org/10.5555/pebble.24</ee>
</data>
<www key="homepages/900/1-2" mdate="2023-01-01">
<author>Mei Tan 0002</author><author>Mei Ling Tan</author>
<title>Home Page</title>
<note type="affiliation">University of Pebbleton</note><url>https://orcid.org/0000-0001-5109-3700</url>
</www>
</dblp>
