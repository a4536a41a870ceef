<dblp>
<article key="journals/jtoy/Moller98" mdate="2025-01-01">
<author>J&ouml;rg M&ouml;ller</author>
<title>Tensor algebra by hand, revised.</title>
<pages>5-10</pages><year>1998</year><journal>J. Toy Syst.</journal><volume>1</volume><number>1</number>
</article>
</dblp>
